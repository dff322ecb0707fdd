debian iproute2 util-linux
# Its install script runs the program, which may only ever run without a network.
npm install --prefix .cache/opencode --no-save --no-package-lock --ignore-scripts opencode-ai@1.19.5
