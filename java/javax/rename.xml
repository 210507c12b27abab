<?xml version="1.0" encoding="UTF-8"?>
<!-- Copies Java source from the jakarta packages to the javax ones. Text that must keep "jakarta" spells it in two parts. -->
<project default="rename">
  <target name="rename">
    <delete dir="${to}" quiet="true"/>
    <copy todir="${to}" encoding="UTF-8" preservelastmodified="true">
      <fileset dir="${from}" includes="${folders}" excludes="**/artemis/**"/>
      <filtermapper>
        <replaceregex pattern="^\w+/java/" replace=""/>
        <replaceregex pattern="^(com/ibm.*)/jakarta/" replace="\1/"/>
        <replacestring from="emcue/jakarta/" to="emcue/javax/"/>
      </filtermapper>
      <filterchain>
        <tokenfilter>
          <replaceregex pattern="(com\.ibm(\.\w+)*?)\.jakarta\b" replace="\1" flags="g"/>
          <replaceregex pattern="\bjakarta\.jms\b" replace="javax.jms" flags="g"/>
          <replacestring from="emcue.jakarta" to="emcue.javax"/>
        </tokenfilter>
      </filterchain>
    </copy>
  </target>
</project>
