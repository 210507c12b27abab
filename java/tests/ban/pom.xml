<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>ban</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>A build that must fail, because a module of emcue's has an artifact of IBM's behind a test dependency.</description>

  <modules>
    <module>ibm</module>
    <module>middle</module>
    <module>victim</module>
  </modules>
</project>
