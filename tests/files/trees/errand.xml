<root BTCPP_format="4" main_tree_to_execute="Errand">
  <include path="steer.xml"/>
  <BehaviorTree ID="Errand">
    <Sequence>
      <Plan route="{route}" stops="3"/>
      <Shorten from="{route}" to="{route}"/>
      <SubTree ID="Steer" path="{route}" greeting="hello"/>
    </Sequence>
  </BehaviorTree>
</root>
