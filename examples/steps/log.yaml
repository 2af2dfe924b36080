# Standard input:
#   hello
# Standard output:
#   hello
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: log}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: note
      log: {message: "got line ${line.number}", attributes: [], content: true}
    - name: print
      writeStdout: {}
