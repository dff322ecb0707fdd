[ -x .cache/powershell/bin/pwsh ] || micromamba create -q -y -p "$PWD/.cache/powershell" -c conda-forge powershell=7
