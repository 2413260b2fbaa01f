# Picks the lines that start or end a test or a package. The first line began before the part that this reads.
NR == 1 { print; next }
/^(test |running [0-9]| +(Running|Doc-tests) |error: could not)/
