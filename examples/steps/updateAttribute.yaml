# Standard input:
#   hello
# Standard output:
#   {"filename":"part-0001.txt"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: update-attribute}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: label
      updateAttribute:
        attributes: {filename: "part-${line.number:padLeft(4, '0')}.txt"}
        delete: line\..*|received\..*
    - name: show
      attributesToJson: {}
    - name: print
      writeStdout: {}
