#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment outside the checkout, and tests it there.
# It needs maturin, espeak-ng and sox.
set -euo pipefail

cd "$(dirname "$0")/.."
root=$PWD
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

maturin build --quiet --profile dev --out "$dir"
python3 -m venv "$dir/venv"
cd "$dir"
# Installing the wheel needs no compiler on any version of Python that the package names.
for version in $(grep -o 'Python :: 3\.[0-9]*' "$root/pyproject.toml" | cut -d ' ' -f 3); do
    venv/bin/pip install --quiet --dry-run --only-binary :all: --python-version "$version" --target unused phonoprint-*.whl
done
venv/bin/pip install --quiet phonoprint-*-abi3-*.whl --requirement "$root/python/tests/requirements.txt"
printf '[mypy]\nignore_missing_imports = True\n' > mypy.ini
venv/bin/python -m mypy.stubtest --mypy-config-file mypy.ini phonoprint._native
venv/bin/python -m pytest --quiet -p no:cacheprovider "$root/python/tests" "$@"
