debian ripgrep
