debian chromium fonts-noto-cjk
