# The release with the 2026-07-28 scenarios needs Node 22.
[ -x .cache/conformance/node/bin/node ] || micromamba create -q -y -p "$PWD/.cache/conformance/node" -c conda-forge nodejs=22
npm install --prefix .cache/conformance --no-save --no-package-lock --ignore-scripts @modelcontextprotocol/conformance@0.2.0-alpha.12
