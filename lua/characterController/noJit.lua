--- Keeps the file that calls it in LuaJIT's interpreter, and leaves all other code as it is. Other Luas ignore it.
---
--- A tick calls C every few lines, and each call ends a trace. Its many short traces run slower than the interpreter,
--- and fill the cache that the whole game shares, which LuaJIT then empties. On Arm the compiler may also fuse
--- `a * b + c` into one rounding, which gives other bits.
local jit = package.loaded.jit

return function()
  if jit then
    jit.off(debug.getinfo(2, "f").func, true)
  end
end
