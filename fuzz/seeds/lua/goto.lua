local f, n = {}, 0
::again::
for i = 1, 3 do
  if i == 2 then goto continue end
  local x = i
  f[i] = function() return x end
  repeat goto done until x
  ::done:: ::continue::
end
n = n + 1
if n < 3 then goto again end
o.a = f[1]()
return o
