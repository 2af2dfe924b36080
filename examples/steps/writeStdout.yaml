# Standard input:
#   {"id":1,"tags":["a"]}
#   {"id":2}
# Standard output:
#   id,tags
#   1,"[""a""]"
#   2,
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: write-stdout}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: print
      writeStdout:
        writer: {csv: {}}
