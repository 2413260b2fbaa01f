# Picks Maven's summaries and errors.
/Tests run: |<<< (FAILURE|ERROR)!|^[^ ]*ERROR[^ ]*\]/
