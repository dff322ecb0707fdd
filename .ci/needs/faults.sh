debian util-linux mount
