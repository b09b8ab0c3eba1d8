name：值班
trigger: {on: manual}
