# Standard input:
#   {"name":"Ann","count":2}
# Standard output:
#   {"name":"ANN","count":3,"label":"ANN-3"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: update-record}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: tidy
      updateRecord:
        updates:
          - {path: /name, value: "${field.value:toUpper()}"}
          - {path: /count, value: "${field.value:plus(1)}"}
          - {path: /label, from: "concat(/name, '-', /count)"}
    - name: print
      writeStdout: {}
