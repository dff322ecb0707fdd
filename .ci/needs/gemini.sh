debian iproute2 util-linux
npm install --prefix .cache/gemini --no-save --no-package-lock --ignore-scripts @google/gemini-cli@0.72.0
