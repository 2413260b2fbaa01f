name: Download
description: Stands in for actions/download-artifact, which puts each artifact that matches in a folder of its name.
inputs:
  pattern: {required: true}
  path: {required: true}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.pattern }}
        FOLDER: ${{ inputs.path }}
      run: |
        for file in $(curl --fail --silent --show-error --noproxy '*' STORE/); do
          [[ ${file%%/*} != $PATTERN ]] || curl --fail --silent --show-error --noproxy '*' --create-dirs --output "$FOLDER/$file" "STORE/$file"
        done
