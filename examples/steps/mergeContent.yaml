# Standard input:
#   1
#   2
#   3
# Standard output:
#   [1,2]
#   [3]
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: merge-content}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: merge
      mergeContent: {maxMessages: 2, header: "[", demarcator: ",", footer: "]"}
    - name: print
      writeStdout: {}
