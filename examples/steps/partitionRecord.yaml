# Standard input:
#   {"payer":{"country":"DE"}}
# Standard output:
#   {"country":"DE"}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: partition-record}
spec:
  steps:
    - name: read
      readStdin: {}
    - name: by-country
      partitionRecord:
        attributes: {country: /payer/country}
    - name: show
      attributesToJson: {attributes: [country]}
    - name: print
      writeStdout: {}
