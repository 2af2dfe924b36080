# Standard output:
#   name
#   Ann
#   Bob
#   name
#   Cy
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: split-text}
spec:
  steps:
    - name: make
      generate: {text: "name\nAnn\nBob\nCy\n", interval: 1h}
    - name: split
      splitText: {lines: 2, headerLines: 1}
    - name: print
      writeStdout: {}
