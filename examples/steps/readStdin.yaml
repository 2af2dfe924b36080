# Standard input:
#   zip;amount
#   01234;1.10
# Standard output:
#   {"zip":"01234","amount":"1.10"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: read-stdin}
spec:
  steps:
    - name: read
      readStdin:
        reader: {csv: {}}
    - name: print
      writeStdout: {}
