# Standard input:
#   hello
# Standard output:
#   {"line.number":"1","absent":""}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: attributes-to-json}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: show
      attributesToJson: {attributes: [line.number, absent]}
    - name: print
      writeStdout: {}
