"""What is handed over: findings, views that the user added, and the methods, laid out for any writer."""
