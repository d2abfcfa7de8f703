<root BTCPP_format="4">
  <BehaviorTree ID="Steer">
    <Follow say="{greeting}" path="{path}" left="{left}"/>
  </BehaviorTree>
</root>
