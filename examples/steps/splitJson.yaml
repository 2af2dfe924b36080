# Standard input:
#   {"items":[{"id":1},{"id":2}]}
# Standard output:
#   {"id":1}
#   {"id":2}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: split-json}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: split
      splitJson: {path: $.items}
    - name: print
      writeStdout: {}
