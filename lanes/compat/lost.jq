# Prints a line for each thing in $old that the input lacks or has otherwise. Added keys are fine.
def lost($old; $at):
  if type != ($old | type) or (type == "array" and length != ($old | length)) then
    "\($at): was \($old | tojson), is \(tojson)"
  elif type == "object" or type == "array" then
    ($old | keys[]) as $key
    | if has($key) then .[$key] | lost($old[$key]; "\($at).\($key)") else "\($at).\($key): is gone" end
  elif . != $old then
    "\($at): was \($old | tojson), is \(tojson)"
  else
    empty
  end;

lost($old[0]; "")
