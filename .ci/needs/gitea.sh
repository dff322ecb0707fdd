[ -x .cache/gitea/bin/gitea ] || micromamba create -q -y -p "$PWD/.cache/gitea" -c conda-forge gitea
