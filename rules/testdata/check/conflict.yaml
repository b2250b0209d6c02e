labels: true
<<<<<<< HEAD
comment: never
=======
comment: known
>>>>>>> other
