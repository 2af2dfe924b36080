# Standard input:
#   accepted user=ann from 192.0.2.7
#   something else
# Standard output:
#   {"login":"ann","login.address":"192.0.2.7"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: extract-text}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: extract
      extractText:
        attributes: {login: 'user=(\w+) from (?<address>[\d.]+)'}
      dropOutputs: [unmatched]
    - name: show
      attributesToJson: {attributes: [login, login.address]}
    - name: print
      writeStdout: {}
