debian iproute2 util-linux
npm install --prefix .cache/copilot --no-save --no-package-lock --ignore-scripts @github/copilot@1.0.102
