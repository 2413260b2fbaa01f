name: Upload
description: Stands in for actions/upload-artifact with one file, which it keeps at the test's address STORE.
inputs:
  name: {required: true}
  path: {required: true}
  overwrite: {default: "false"}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FILE: ${{ inputs.path }}
      run: curl --fail --silent --show-error --noproxy '*' --upload-file "$FILE" "STORE/$NAME/$(basename "$FILE")"
