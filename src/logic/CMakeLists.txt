add_part(logic)
