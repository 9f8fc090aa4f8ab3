module example.com/tip

go 1.22
