"""Plans for the commands that edit notes: `mv`, `relink`, `rm` and `inputs`.

A `plan_*` function writes nothing. It works out the whole `Edit`, checks it against a preview of
the index as the edit would leave it (called `later` throughout), and returns the edit together
with the result to show to the user.
"""
