# Standard output:
#   time for cleanup
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: generate}
spec:
  steps:
    - name: make
      generate:
        cron: "* * * * * *"
        attributes: {job: cleanup}
        text: "time for ${job}"
    - name: print
      writeStdout: {}
