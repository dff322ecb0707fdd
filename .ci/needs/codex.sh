debian iproute2 util-linux
npm install --prefix .cache/codex --no-save --no-package-lock @openai/codex@0.177.3
