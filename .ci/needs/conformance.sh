# The release with the 2026-07-28 scenarios needs Node 22.
source .ci/needs/node.sh
npm install --prefix .cache/conformance --no-save --no-package-lock --ignore-scripts @modelcontextprotocol/conformance@0.2.0-alpha.12
