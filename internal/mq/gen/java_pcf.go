package main

import (
	"os"
	"path/filepath"
	"strings"
)

const (
	olderPCFPackage = "com.ibm.mq.pcf"
	pcfSourceFolder = "java/mqi/src/main/java/com/ibm/mq/headers/pcf"
)

// toOlderPCF rewrites a class for the older package, which throws MQException and takes an MQMessage where the newer takes any stream.
var toOlderPCF = strings.NewReplacer(
	"com.ibm.mq.headers.pcf", olderPCFPackage,
	"import com.ibm.mq.headers.MQExceptionWrapper;\n", "",
	"new MQExceptionWrapper(cause)", "cause",
	"com.ibm.mq.headers.MQDataException", "com.ibm.mq.MQException",
	"MQDataException", "MQException",
	"DataInput message)", "com.ibm.mq.MQMessage message)",
	"Object message,", "com.ibm.mq.MQMessage message,",
)

// olderPCF returns the classes of com.ibm.mq.pcf, under their paths. They are made from those of com.ibm.mq.headers.pcf.
func olderPCF(root string) (map[string][]byte, error) {
	entries, err := os.ReadDir(filepath.Join(root, pcfSourceFolder))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		class := strings.TrimSuffix(entry.Name(), ".java")
		if class == "MQEPH" { // the older package never had it
			continue
		}
		source, err := os.ReadFile(filepath.Join(root, pcfSourceFolder, entry.Name()))
		if err != nil {
			return nil, err
		}
		files[javaPath(olderPCFPackage, class)] = []byte("// " + generatedMark + "\n" + toOlderPCF.Replace(string(source)))
	}
	return files, nil
}
