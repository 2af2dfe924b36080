# Standard input:
#   {"id":"P1","amount":1.10}
# Standard output:
#   {"id":"P1","amount":1.10}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: publish-kafka}
spec:
  parameters: {kafka: "localhost:9092"}
  services:
    - {name: events, kafka: {brokers: ["#{kafka}"]}}
  steps:
    - name: read
      readStdin: {}
    - name: publish
      publishKafka: {topic: payments, key: /id}
    - name: print
      writeStdout: {}
