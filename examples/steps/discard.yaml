# Standard input:
#   hello
# Standard output:
#   hello
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: discard}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: drop
      discard: {}
    - name: print
      writeStdout: {}
