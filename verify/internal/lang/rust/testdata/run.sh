# Compiles a sample and runs it.
set -e
rustc --edition 2021 -o "$1.bin" "$1"
"$1.bin"
