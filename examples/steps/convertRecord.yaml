# Standard input:
#   [{"id":1,"amount":1.10},{"id":2,"amount":20}]
# Standard output:
#   id;amount
#   1;1.10
#   2;20
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: convert-record}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: convert
      convertRecord:
        reader: {json: {}}
        writer: {csv: {separator: ";"}}
    - name: print
      writeStdout: {}
