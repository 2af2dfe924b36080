# Standard input:
#   card 4111111111111111 was charged
# Standard output:
#   1: card ****1111 was charged
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: replace-text}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: mask
      replaceText:
        regex: '\b\d{12}(\d{4})\b'
        replacement: '****$1'
        prepend: "${line.number}: "
    - name: print
      writeStdout: {}
