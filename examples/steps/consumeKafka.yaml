# Standard output:
#   {"id": 1}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: consume-kafka}
spec:
  parameters: {kafka: "localhost:9092"}
  services:
    - {name: events, kafka: {brokers: ["#{kafka}"]}}
  steps:
    - name: make
      generate: {text: '{"id": 1}', interval: 1h}
    - name: publish
      publishKafka: {topic: greetings}
    - name: consume
      consumeKafka: {topics: [greetings], groupId: example, reader: {json: {}}}
    - name: print
      writeStdout: {}
