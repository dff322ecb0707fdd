debian bsdutils
