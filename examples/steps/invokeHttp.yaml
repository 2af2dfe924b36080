# Standard output:
#   {"id": 1}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: invoke-http}
spec:
  steps:
    - name: make
      generate: {text: '{"id": 1}', interval: 1h}
    - name: post
      invokeHttp:
        url: http://127.0.0.1:5140/orders
        method: POST
        headers: {Content-Type: application/json}
      dropOutputs: [success]
    # This stands in for the server.
    - name: serve
      listenHttp: {port: 5140}
    - name: print
      writeStdout: {}
