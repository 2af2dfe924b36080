# Standard input:
#   {"kind":"order","items":[1,2]}
# Standard output:
#   {"kind":"order","count":"2"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: evaluate-json-path}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: extract
      evaluateJsonPath:
        attributes: {kind: $.kind, count: $.items.length()}
    - name: show
      attributesToJson: {attributes: [kind, count]}
    - name: print
      writeStdout: {}
