<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <!-- These report the poison messages that the tests send. -->
  <logger name="org.apache.camel.processor.errorhandler" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
