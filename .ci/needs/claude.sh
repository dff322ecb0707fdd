debian iproute2 util-linux
npm install --prefix .cache/claude --no-save --no-package-lock @anthropic-ai/claude-code@2.1.358
