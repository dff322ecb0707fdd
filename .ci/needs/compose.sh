[ -x .cache/compose/bin/docker-compose ] || micromamba create -q -y -p "$PWD/.cache/compose" -c conda-forge docker-compose
